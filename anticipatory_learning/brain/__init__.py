"""The Multilevel Darwinist Brain: evolving models, their memories, and behaviours."""
