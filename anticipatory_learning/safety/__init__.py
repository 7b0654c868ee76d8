"""Essential variables, pain and reflexes."""
