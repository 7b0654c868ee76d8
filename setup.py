"""`pip install` gives the library and the commands that need no ROS. colcon uses CMakeLists.txt."""

from pathlib import Path
from xml.etree import ElementTree

from setuptools import find_packages, setup

package = ElementTree.parse(Path(__file__).with_name("package.xml"))

setup(
    name="anticipatory_learning",
    version=package.findtext("version"),
    description=package.findtext("description"),
    license=package.findtext("license"),
    python_requires=">=3.12",  # Jazzy's
    packages=find_packages(include=["anticipatory_learning*"]),
    package_data={"anticipatory_learning.views": ["*.html"]},
    install_requires=[
        "gymnasium>=1.0",
        "imageio",
        "jinja2",
        "joblib",
        "matplotlib",
        "mujoco>=3.3",
        "networkx>=3.4",
        "numba>=0.58",
        "numpy>=1.26",
        "opencv-python-headless",
        "pyserial",
        "pyyaml",
        "rich",
        "rosbags",
        "scipy",
        "threadpoolctl",
        "torch>=2.4",
    ],
)
