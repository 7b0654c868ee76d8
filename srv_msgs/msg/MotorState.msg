# Telemetry, with one entry for each motor in every array. A motor that did not answer reads NaN.
std_msgs/Header header    # stamp: when it was read, in robot time
string[] name             # joint names
float64[] position        # rad
float64[] goal            # where the joint should be now (rad)
float64[] load            # signed share of full drive voltage (-1 to 1)
float64[] output_limit    # the largest load allowed now (0 to 1; 0 with the torque off)
float64[] current         # A
float64[] voltage         # V
float64[] temperature     # degrees Celsius
uint8[] faults            # the servo's bits: 1 voltage, 2 sensor, 4 heat, 8 current, 32 overload
bool holding              # true if the jaws are closed on something
bool busy                 # true while a command is being followed or the arm is settling
bool confirmed            # true if the user has confirmed joint directions and table height
builtin_interfaces/Time last_command  # the header stamp of the last command accepted
