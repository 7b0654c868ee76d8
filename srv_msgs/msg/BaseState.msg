# Everything that a Create 2 reports, once for each 15 ms frame of its stream.
std_msgs/Header header    # stamp: when it arrived
float64 running_time      # robot time, counted in frames since the driver started (s)
float64 x                 # odometry (m)
float64 y                 # odometry (m)
float64 heading           # odometry (rad)
float64 left_travel       # how far the wheel has rolled, forwards less backwards (m)
float64 right_travel      # m
float64 left_command      # the speed that the wheel was last told (m/s)
float64 right_command     # m/s
float64 left_current      # magnitude (A)
float64 right_current     # magnitude (A)
uint8 overcurrent         # the robot's own alarm; bits: 1 left wheel, 2 right wheel
uint8 bumpers             # bits: 1 left, 2 right
uint8 cliffs              # bits: 1 left, 2 front left, 4 front right, 8 right
bool lifted               # true if a wheel has dropped
bool slipping             # true if it drives straight ahead and its caster sees no progress
uint8 light_bumper        # bits 1 to 32, from left to right: something is near
uint8 infrared            # the character heard from all round; a dock is 160 + (1 force field, 4 green, 8 red)
uint8 infrared_left       # the same, heard ahead on the left
uint8 infrared_right      # the same, heard ahead on the right
bool docked               # true if it touches a powered dock
bool plugged_in           # true if a charger is in its socket
bool seeking              # true while the robot's own program searches for the dock
sensor_msgs/BatteryState battery  # as on battery_state
