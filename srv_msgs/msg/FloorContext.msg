# What a base makes of the floor beneath it, four times a second and at each change. Latched.
std_msgs/Header header    # stamp: that of the latest reading
int16 floor               # its number, in the order in which floors were met; -1 while it is like none of them
uint16 floors             # how many are known (count)
float64 drag              # what a wheel draws to keep rolling (A)
float64 inertia           # and to speed up (A for each m/s^2); less where wheels slip, more with a payload
float64 slope_x           # and to climb, when the robot faces along the odometry's x (A)
float64 slope_y           # along its y (A)
float64[4] spread         # the standard deviations of those four
float64 stiffness         # what the base's own speed loop draws for each metre that a wheel lags (A/m); 0 until known
float64 damping           # and for each m/s (A s/m); 0 until known
