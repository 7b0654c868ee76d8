cmake_minimum_required(VERSION 3.16)
project(anticipatory_robot)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(rosidl_default_generators REQUIRED)
set(message_packages action_msgs builtin_interfaces geometry_msgs sensor_msgs std_msgs)
foreach(package ${message_packages})
  find_package(${package} REQUIRED)
endforeach()

set(interface_root "${CMAKE_CURRENT_SOURCE_DIR}/srv_msgs")
file(GLOB interfaces CONFIGURE_DEPENDS RELATIVE "${interface_root}"
  "${interface_root}/msg/*.msg" "${interface_root}/srv/*.srv" "${interface_root}/action/*.action")
list(TRANSFORM interfaces PREPEND "${interface_root}:")
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES ${message_packages})

ament_python_install_package(anticipatory_learning SCRIPTS_DESTINATION lib/${PROJECT_NAME})
install(PROGRAMS scripts/anticipate DESTINATION bin)
install(DIRECTORY launch config DESTINATION share/${PROJECT_NAME} PATTERN "__pycache__" EXCLUDE)

if(BUILD_TESTING)
  find_package(ament_cmake_pytest REQUIRED)
  set(everywhere WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" TIMEOUT 3600 ENV OPENBLAS_NUM_THREADS=1)
  ament_add_pytest_test(patient test ${everywhere} "PYTEST_ADDOPTS=-p xdist -n 2 --dist worksteal -m 'not real_time'")
  ament_add_pytest_test(real_time test/ros ${everywhere} "PYTEST_ADDOPTS=-m real_time")
endif()

ament_export_dependencies(rosidl_default_runtime)
ament_package()
