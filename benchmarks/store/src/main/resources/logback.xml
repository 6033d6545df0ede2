<configuration>
  <appender name="errors" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%level %logger{0}: %msg%n%nopex</pattern>
    </encoder>
  </appender>
  <logger name="dev.penstock" level="WARN" />
  <root level="OFF">
    <appender-ref ref="errors" />
  </root>
</configuration>
