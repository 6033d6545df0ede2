<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%level %logger{0} [%mdc] %msg%n</pattern>
    </encoder>
  </appender>
  <logger name="io.zonky" level="WARN"/> <!-- The server quotes refused rows in its own log. -->
  <root level="INFO">
    <appender-ref ref="console"/>
  </root>
</configuration>
