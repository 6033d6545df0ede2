<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.penstock</groupId>
    <artifactId>examples</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>example-case-snapshot</artifactId>
  <description>Joins cases to their assignments with Spark, as a reconciled daily snapshot.</description>

  <properties>
    <module.name>dev.penstock.examples.cases</module.name>
    <!-- Each JVM would warm Spark up anew. -->
    <test.forks>1</test.forks>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.penstock</groupId>
      <artifactId>pipeline-spark</artifactId>
    </dependency>
    <!-- The store and lineage are found at run time. -->
    <dependency>
      <groupId>dev.penstock</groupId>
      <artifactId>pipeline-controlplane-client</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.penstock</groupId>
      <artifactId>pipeline-lineage-client</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_${spark.scala}</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
    <!-- Spark has its own. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>case-snapshot</finalName>
    <resources>
      <!-- A driver in the cluster has the jar, and not this folder. -->
      <resource>
        <directory>${project.basedir}</directory>
        <includes>
          <include>*.yaml</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>${spark.jvm} "-Djava.io.tmpdir=@{test.tmpdir}"</argLine>
          <systemPropertyVariables>
            <spark.master>local[2]</spark.master>
            <spark.driver.host>127.0.0.1</spark.driver.host>
            <spark.sql.codegen.cache.maxEntries>5000</spark.sql.codegen.cache.maxEntries>
            <spark.sql.ui.explainMode>simple</spark.sql.ui.explainMode>
            <spark.ui.enabled>false</spark.ui.enabled>
            <spark.sql.shuffle.partitions>1</spark.sql.shuffle.partitions>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Left out with the tests, so that building the job does not download these. -->
    <profile>
      <id>test-dependencies</id>
      <activation>
        <property>
          <name>!maven.test.skip</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>dev.penstock</groupId>
          <artifactId>pipeline-testkit</artifactId>
          <scope>test</scope>
        </dependency>
        <!-- With which the testkit reads rows of Parquet. -->
        <dependency>
          <groupId>org.duckdb</groupId>
          <artifactId>duckdb_jdbc</artifactId>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>org.junit.jupiter</groupId>
          <artifactId>junit-jupiter</artifactId>
          <scope>test</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
