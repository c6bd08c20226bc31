// A Windows laptop with two GPUs gives a program the integrated one, unless the program itself exports these.
__declspec(dllexport) unsigned long NvOptimusEnablement = 1;
__declspec(dllexport) int AmdPowerXpressRequestHighPerformance = 1;
