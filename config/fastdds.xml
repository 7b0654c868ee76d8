<?xml version="1.0" encoding="UTF-8"?>
<dds xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <profiles>
    <!-- The default shared-memory segment is smaller than one camera image, and drops frames. -->
    <transport_descriptors>
      <transport_descriptor>
        <transport_id>large_shared_memory</transport_id>
        <type>SHM</type>
        <segment_size>33554432</segment_size>
        <maxMessageSize>8388608</maxMessageSize>
      </transport_descriptor>
    </transport_descriptors>
    <participant profile_name="anticipatory_robot" is_default_profile="true">
      <rtps>
        <userTransports>
          <transport_id>large_shared_memory</transport_id>
        </userTransports>
        <!-- By default a missed announcement delays discovery, and so `anticipate stop`, by 3 s. -->
        <builtin>
          <discovery_config>
            <leaseAnnouncement><sec>0</sec><nanosec>300000000</nanosec></leaseAnnouncement>
            <initialAnnouncements>
              <count>10</count>
              <period><sec>0</sec><nanosec>50000000</nanosec></period>
            </initialAnnouncements>
          </discovery_config>
        </builtin>
      </rtps>
    </participant>
    <!-- Likewise a missed reliable message. -->
    <data_writer profile_name="anticipatory_robot_writer" is_default_profile="true">
      <times>
        <heartbeatPeriod><sec>0</sec><nanosec>100000000</nanosec></heartbeatPeriod>
      </times>
    </data_writer>
  </profiles>
</dds>
