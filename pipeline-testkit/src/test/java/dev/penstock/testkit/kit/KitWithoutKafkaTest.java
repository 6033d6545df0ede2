package dev.penstock.testkit.kit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.penstock.testkit.PipelineKit;
import dev.penstock.testkit.RunAssert;
import dev.penstock.testkit.TestJob;
import dev.penstock.testkit.TestRun;
import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A project that has no streams has none of Kafka's jars. */
class KitWithoutKafkaTest {
  /** What such a project does with the kit. */
  public static final class BatchUser implements Callable<String> {
    @Override
    public String call() {
      // Groovy, Spring and mocking libraries look at every method of a class.
      Stream.of(PipelineKit.class, TestJob.class, TestRun.class, RunAssert.class)
          .forEach(type -> assertThat(type.getDeclaredMethods()).isNotEmpty());
      try (PipelineKit kit = PipelineKit.open()) {
        String definition =
            kit.file("job.yaml", "{pipeline: job, owner: a, outputs: [{asset: gold.rows}]}")
                .toString();
        return kit.job(
                definition,
                run ->
                    Files.writeString(
                        run.output("gold.rows").directory().resolve("a.csv"), "id\n1\n"))
            .run()
            .result()
            .exitCode()
            .name();
      }
    }
  }

  @Test
  void aBatchJobIsTestedWithNoClassOfKafka() throws Exception {
    List<URL> classPath = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      classPath.add(Path.of(entry).toUri().toURL());
    }
    List<String> asked = new CopyOnWriteArrayList<>();
    ClassLoader outer = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader =
        new URLClassLoader(classPath.toArray(URL[]::new), outer) {
          @Override
          protected synchronized Class<?> loadClass(String name, boolean resolve)
              throws ClassNotFoundException {
            if (name.matches("(org.apache.kafka|dev.penstock.kafka|dev.penstock.broker)\\..*")) {
              asked.add(name);
              throw new ClassNotFoundException(name);
            }
            if (!name.startsWith("dev.penstock.testkit.")) {
              return super.loadClass(name, resolve);
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded == null ? findClass(name) : loaded;
          }
        }) {
      assertThat(
              ((Callable<?>)
                      loader.loadClass(BatchUser.class.getName()).getConstructor().newInstance())
                  .call())
          .isEqualTo("OK");
    }
    assertThat(asked).isEmpty();
  }
}
