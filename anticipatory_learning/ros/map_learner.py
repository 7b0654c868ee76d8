"""The rule_learner node of a roaming robot: keeps the map, and says where to head for."""

import cmath
import math
from array import array

import numpy as np
from anticipatory_robot import msg
from geometry_msgs.msg import Point, PointStamped, PoseStamped
from nav_msgs.msg import OccupancyGrid
from std_msgs.msg import Header

from anticipatory_learning.ros import graph_messages
from anticipatory_learning.ros.node import LATCHED
from anticipatory_learning.ros.sample_follower import SampleFollower
from anticipatory_learning.ros.watching import Watching
from anticipatory_learning.rules.navigation import Navigator
from anticipatory_learning.rules.settings import MapSettings, RuleSettings
from anticipatory_learning.sample import Sample
from anticipatory_learning.views import arena_scene
from anticipatory_learning.views.scene import Scene


class MapLearnerNode(SampleFollower):
    def __init__(self) -> None:
        super().__init__("rule_learner")
        self._navigator = Navigator(self.settings(MapSettings), self.settings(RuleSettings).seed)
        if self.run_directory and self.run_directory.rule_model.exists():
            self.feed.consumed = self._navigator.load(self.run_directory.rule_model)
        self._waypoints = self.create_publisher(PointStamped, "waypoint", 1)
        self._maps = self.create_publisher(OccupancyGrid, "map", LATCHED)
        self._graphs = self.create_publisher(msg.RuleGraph, "rule_graph", LATCHED)
        self._watching = Watching(self, self._draw)
        self.create_subscription(PoseStamped, "goal_pose", self._visit, 1)
        self.every(1.0, self._show)

    def learn(self, samples: list[Sample]) -> None:
        for sample in samples:
            self._navigator.learn(sample.place)
        if self.feed.caught_up and (point := self._navigator.waypoint(samples[-1].wanted)) is not None:
            self._waypoints.publish(PointStamped(header=self.header, point=Point(x=point.real, y=point.imag)))

    def save(self) -> None:
        if self.run_directory:
            self._navigator.save(self.run_directory.rule_model, self.feed.consumed)

    def _visit(self, message: PoseStamped) -> None:
        point = complex(message.pose.position.x, message.pose.position.y)
        if not (cmath.isfinite(point) and self._navigator.visit(point)):
            self.get_logger().warning("A goal must be on ground that the robot knows, and it must not be hungry.")

    def _draw(self) -> tuple[Scene, str]:
        watching = self._watching
        return arena_scene.arena(
            self._navigator, watching.layout, watching.click, watching.status
        ), self.header.frame_id or "odom"

    def _show(self) -> None:
        """Nothing is built while nobody is watching."""
        if self._maps.get_subscription_count():
            self._maps.publish(_map_message(self._navigator, self.header))
        if self._graphs.get_subscription_count():
            self._graphs.publish(graph_messages.graph_message(self._navigator.learner, self.header))


def _map_message(navigator: Navigator, header: Header) -> OccupancyGrid:
    """In the odometry's frame as it is now."""
    chart, reckoning = navigator.chart, navigator.reckoning
    cells = np.where(chart.solid, 100, np.where(np.isfinite(chart.visited_at), 0, -1)).astype(np.int8)
    grid = OccupancyGrid(header=header, data=array("b", cells.tobytes()))
    grid.info.resolution, (grid.info.height, grid.info.width) = chart.size, cells.shape
    corner = reckoning.in_odometry(chart.point((-0.5, -0.5)))
    turned, origin = cmath.phase(reckoning.in_odometry(1) - reckoning.in_odometry(0)), grid.info.origin
    origin.position.x, origin.position.y = corner.real, corner.imag
    origin.orientation.z, origin.orientation.w = math.sin(turned / 2), math.cos(turned / 2)
    return grid
