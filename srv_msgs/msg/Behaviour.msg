# A neural controller for one motivation.
string motivation         # its name
int64[] sizes             # the inputs, the hidden neurons and the outputs (counts); empty until there is a controller
float32[] genome          # for each neuron: its inbound weights, its bias and its promoter (0 silent, 1 expressed)
float64[] middle          # subtracted from each sense
float64[] unit            # which is then divided by this
float64 exploration       # the share of steps in which to act at random (0 to 1)
bool reflex               # true once it keeps succeeding
