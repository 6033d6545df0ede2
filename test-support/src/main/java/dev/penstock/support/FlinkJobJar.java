package dev.penstock.support;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Splits the test's classpath between a {@link FlinkCluster} and the jar of a job. */
public final class FlinkJobJar {
  /** What Flink's distribution has. Its connector for Kafka is not among that. */
  private static final Pattern OF_CLUSTER =
      Pattern.compile(
          "(flink-(?!connector-kafka|table|cep)[a-z0-9-]+|kryo|reflectasm|objenesis|minlog|javassist"
              + "|snakeyaml-engine|async-profiler|lz4-java|snappy-java|jsr305"
              + "|commons-(cli|collections|compress|io|lang3|math3|text))-\\d.*\\.jar");

  /** What the jobs need besides Penstock. The cluster's own slf4j wins over the one in the jar. */
  private static final Pattern OF_JOB =
      Pattern.compile(
          "(pipeline-|flink-connector-kafka|kafka-clients|zstd-jni|jackson-|jdbi3-core|geantyref"
              + "|postgresql|micrometer-|HdrHistogram|resilience4j-|fastcsv|slf4j-api).*\\.jar");

  private FlinkJobJar() {}

  /**
   * Writes a jar that has the job and its libraries in {@code lib/}, where Flink looks for them.
   *
   * @param classes folders that are not on the classpath of the test
   */
  public static Path write(Path jar, String main, Path... classes) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, main);
    try (JarOutputStream out =
        new JarOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)), manifest)) {
      out.setLevel(Deflater.NO_COMPRESSION);
      int number = 0;
      for (Path part : Stream.concat(Stream.of(classes), classpath().stream()).toList()) {
        if (Files.isDirectory(part) || is(OF_JOB, part)) {
          out.putNextEntry(new ZipEntry("lib/" + number++ + ".jar"));
          out.write(Files.isDirectory(part) ? zip(part) : Files.readAllBytes(part));
        }
      }
    }
    return jar;
  }

  static List<Path> ofCluster() {
    return classpath().stream().filter(part -> is(OF_CLUSTER, part)).toList();
  }

  private static boolean is(Pattern names, Path jar) {
    return names.matcher(String.valueOf(jar.getFileName())).matches();
  }

  private static List<Path> classpath() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .map(Path::of)
        .toList();
  }

  private static byte[] zip(Path classes) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(bytes);
        Stream<Path> files = Files.walk(classes)) {
      out.setLevel(Deflater.NO_COMPRESSION);
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        out.putNextEntry(new ZipEntry(classes.relativize(file).toString().replace('\\', '/')));
        Files.copy(file, out);
      }
    }
    return bytes.toByteArray();
  }
}
