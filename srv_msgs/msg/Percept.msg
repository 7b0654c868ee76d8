# What the robot senses at one moment: a grid of colours, and the other senses as features.
std_msgs/Header header    # stamp: when the picture was taken, in robot time
uint16 rows               # cells
uint16 columns            # cells
uint8[] cells             # row-major colour numbers, from the top left; 0 is the table
bool[] seen               # row-major; false where a covered cell keeps what was last seen in it
float32[2] off_centre     # x and y of the thing beneath the marker from its cell's centre (cells)
string[] colours          # the name of each colour number
string[] feature_names    # the name of each feature, such as "grip"
uint32[] feature_sizes    # how many values each feature can take (count)
uint32[] features         # the value of each feature, from 0 (no unit)
