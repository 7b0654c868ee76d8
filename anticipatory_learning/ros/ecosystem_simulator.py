"""The ecosystem_simulator node: the arena, and the far end of each robot's wire. It runs at real speed."""

import cmath
import threading
import time
from functools import partial
from pathlib import Path
from typing import Any

from geometry_msgs.msg import Point
from sensor_msgs.msg import Image
from std_msgs.msg import ColorRGBA, Header
from std_srvs.srv import Trigger
from visualization_msgs.msg import Marker, MarkerArray

from anticipatory_learning.acting.settings import RoamingSettings
from anticipatory_learning.devices.open_interface import FRAME_PERIOD, RADIUS
from anticipatory_learning.errors import InputError
from anticipatory_learning.ros.node import StackNode, run_node
from anticipatory_learning.ros.parameters import PortSettings
from anticipatory_learning.storage.documents import read_document, write_document
from anticipatory_learning.storage.run_directory import SIMULATOR
from anticipatory_learning.worlds.arena import Arena
from anticipatory_learning.worlds.arena_settings import ArenaSettings, robot_names
from anticipatory_learning.worlds.create_emulator import CreateEmulator
from anticipatory_learning.worlds.live import live_create

_MOST_BEHIND, _PARTING = 0.1, 1.0  # s that are caught up after a hiccup; s for the drivers' last words
_GREY, _GREEN, _BLUE = (0.5, 0.5, 0.5), (0.1, 0.8, 0.2), (0.2, 0.4, 1.0)


class EcosystemSimulatorNode(StackNode):
    def __init__(self) -> None:
        super().__init__("ecosystem_simulator")
        settings, ports = self.settings(ArenaSettings), self.settings(PortSettings).ports
        if len(ports) != settings.robots:
            raise InputError(f"ports must name a path for each of the {settings.robots} robots.")
        self._arena = arena = Arena(settings)
        if self.run_directory and self.run_directory.simulator.exists():
            with read_document(self.run_directory.simulator, SIMULATOR) as snapshot:
                arena.restore(snapshot)
        self._origin, self._lock = arena.bodies[0].pose, threading.Lock()
        self._emulators = [CreateEmulator(*parts, settings.seed) for parts in zip(arena.bodies, arena.quirks)]
        self._terminals = [live_create(*parts).terminal for parts in zip(self._emulators, map(Path, ports))]
        scopes = [name and f"{name}/" for name in robot_names(settings.robots)]
        self._markers = self.create_publisher(MarkerArray, f"{scopes[0]}arena", 1)
        changes = arena.move_station, arena.weaken_wheel, arena.change_floor
        for change, said in zip(changes, ("The station has moved.", "A wheel is weak.", "The floor is now: {}.")):
            self.create_service(Trigger, f"~/{change.__name__}", partial(self._change, change, said))
        if self.settings(RoamingSettings).sees_light:
            self._cameras = [self.create_publisher(Image, f"{scope}image_raw", 2) for scope in scopes]
            self.every(0.2, self._take_pictures)
        self.every(0.5, self._show)
        self.every(5.0, self._store)

    def run(self, executor: Any) -> None:
        ended = threading.Event()
        physics = threading.Thread(target=self._simulate, args=[ended])
        physics.start()
        try:
            while not self.stopping and physics.is_alive():
                executor.spin_once(timeout_sec=0.1)
            deadline = time.monotonic() + _PARTING
            while any(terminal.connected for terminal in self._terminals) and time.monotonic() < deadline:
                time.sleep(FRAME_PERIOD)
        finally:
            ended.set()
            physics.join()

    def close(self) -> None:
        for terminal in self._terminals:
            terminal.close()
        self._store()

    def _simulate(self, ended: threading.Event) -> None:
        due = time.monotonic()
        while not ended.wait(max(due - time.monotonic(), 0)):
            due = max(due + FRAME_PERIOD, time.monotonic() - _MOST_BEHIND)
            with self._lock:
                self._arena.advance()
                for emulator, terminal in zip(self._emulators, self._terminals):
                    terminal.serve(0)
                    if terminal.connected:  # or a robot would run flat, or asleep, before its driver has started
                        terminal.send(emulator.advance())

    def _change(self, change: Any, said: str, _: Any, response: Any) -> Any:
        with self._lock:
            response.success, response.message = True, said.format(change())
        return response

    def _store(self) -> None:
        for name, body in zip(robot_names(len(self._arena.bodies)), self._arena.bodies):
            harm = ", ".join(body.harms)
            self.warn_once(f"damage {name}", harm and f"Damage to {name or 'the robot'}: {harm}.")
        if self.run_directory:
            with self.storing():
                write_document(self.run_directory.simulator, SIMULATOR, self._arena.snapshot())

    def _take_pictures(self) -> None:
        from anticipatory_learning.ros.images import image_message
        from anticipatory_learning.worlds.arena_camera import picture

        header = Header(stamp=self.get_clock().now().to_msg(), frame_id="camera_optical")
        for camera, body in zip(self._cameras, self._arena.bodies):
            camera.publish(image_message(picture(self._arena, body), header))

    def _show(self) -> None:
        """In the frame in which the first robot's odometry began."""
        if not self._markers.get_subscription_count():
            return
        arena, floor, origin = self._arena, self._arena.floor, self._origin
        markers: list[Marker] = []

        def add(kind: int, width: float, colour: tuple[float, ...], *places: complex) -> None:
            seen = [(place - complex(*origin[:2])) * cmath.rect(1, -origin.heading) for place in places]
            marker = Marker(header=Header(frame_id="odom"), ns="arena", id=len(markers), type=kind)
            marker.points = [Point(x=place.real, y=place.imag) for place in seen]
            marker.scale.x = marker.scale.y = marker.scale.z = width
            marker.color = ColorRGBA(r=colour[0], g=colour[1], b=colour[2], a=1.0)
            markers.append(marker)

        add(Marker.LINE_STRIP, 0.03, _GREY, 0, floor.width, complex(floor.width, floor.depth), 1j * floor.depth, 0)
        add(Marker.LINE_LIST, 0.03, _GREY, *(end for partition in floor.partitions for end in partition))
        add(Marker.CUBE_LIST, 0.12, _GREEN, complex(*floor.dock.ahead(RADIUS)))
        for post in floor.posts:
            glow = 0.25 + 0.75 * arena.brightness(arena.lamps.index(post)) if post.beacon else 0.0
            add(Marker.SPHERE_LIST, 2 * post.radius, (glow, 0.8 * glow, 0.0) if glow else _GREY, complex(*post[:2]))
        add(Marker.SPHERE_LIST, 2 * RADIUS, _BLUE, *(complex(*body.pose[:2]) for body in arena.bodies))
        self._markers.publish(MarkerArray(markers=markers))


def main() -> int:
    return run_node(EcosystemSimulatorNode)


if __name__ == "__main__":
    raise SystemExit(main())
