# conda-forge's GCC over glibc 2.28, from the environment that FERROFIRE_OLD_LINUX names.
set(tools "$ENV{FERROFIRE_OLD_LINUX}/bin/${CMAKE_HOST_SYSTEM_PROCESSOR}-conda-linux-gnu")
set(CMAKE_C_COMPILER "${tools}-gcc")
set(CMAKE_CXX_COMPILER "${tools}-g++")
