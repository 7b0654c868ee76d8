"""A scene as rviz markers."""

from functools import lru_cache

from geometry_msgs.msg import Point, Pose, Vector3
from std_msgs.msg import ColorRGBA, Header
from visualization_msgs.msg import Marker, MarkerArray

from anticipatory_learning.views import scene

_KINDS = {"spheres": Marker.SPHERE_LIST, "tiles": Marker.CUBE_LIST, "lines": Marker.LINE_LIST}


def markers(drawn: scene.Scene, frame: str) -> MarkerArray:
    """The whole picture. It begins by clearing the last, so that forgotten rules disappear."""
    header = Header(frame_id=frame)
    found = [Marker(header=header, action=Marker.DELETEALL)]
    for part in drawn:
        size = float(part.size)
        if isinstance(part, scene.Label):
            look = {"type": Marker.TEXT_VIEW_FACING, "text": part.text, "color": _colour(part.colour)}
            # rviz2 takes scale.x for the width of a space.
            look |= {"pose": Pose(position=_point(part.at)), "scale": Vector3(x=size / 3, z=size)}
        elif part.points:  # rviz calls an empty list an error
            depth = {"spheres": size, "tiles": size / 50, "lines": 0.0}[part.kind]
            look = {
                "type": _KINDS[part.kind],
                "scale": Vector3(x=size, y=size * bool(depth), z=depth),
                "color": _colour(part.colours[0]),
            }
            look |= {"points": list(map(_point, part.points)), "colors": list(map(_colour, part.colours))}
        else:
            continue
        found.append(Marker(header=header, ns=part.layer, id=part.number, **look))
    return MarkerArray(markers=found)


@lru_cache(1 << 15)  # most points stay where they are, and making a message is the main cost
def _point(at: scene.Point) -> Point:
    return Point(x=float(at[0]), y=float(at[1]), z=float(at[2]))


@lru_cache(256)
def _colour(colour: scene.Colour) -> ColorRGBA:
    return ColorRGBA(**dict(zip("rgba", map(float, colour))))
