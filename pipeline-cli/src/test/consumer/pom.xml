<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>com.example</groupId>
  <artifactId>company</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <modules>
    <module>company-bom</module>
    <module>job</module>
  </modules>
</project>
