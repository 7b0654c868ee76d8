"""Points the ROS wheels' CMake files at this machine's Python and NumPy headers.

They come with the include paths of the machine that built them, which CMake rejects.
"""

import re
import sys
import sysconfig
from pathlib import Path

import numpy


def local_headers(foreign: re.Match[str]) -> str:
    return numpy.get_include() if "numpy" in foreign[0] else sysconfig.get_path("include")


for export in Path(sys.prefix).glob("share/*/cmake/*Export.cmake"):
    export.write_text(re.sub(r'/opt/python/[^;"]+', local_headers, export.read_text()))
