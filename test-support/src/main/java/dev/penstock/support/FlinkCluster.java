package dev.penstock.support;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A standalone session cluster on loopback: one JobManager and two TaskManagers, each in a JVM of
 * its own. Like Flink's distribution, it has only Flink and slf4j 1.7 on its classpath. A job gets
 * the rest of the test's classpath in its jar.
 */
public final class FlinkCluster implements AutoCloseable {
  /** Each TaskManager has room for a whole job, so a job goes on when one is killed. */
  private static final String CONFIG =
      """
      jobmanager.rpc.address: 127.0.0.1
      jobmanager.bind-host: 127.0.0.1
      jobmanager.rpc.port: %d
      rest.address: 127.0.0.1
      rest.bind-address: 127.0.0.1
      rest.port: %d
      taskmanager.host: 127.0.0.1
      taskmanager.bind-host: 127.0.0.1
      taskmanager.numberOfTaskSlots: 2
      taskmanager.load-balance.mode: SLOTS
      taskmanager.cpu.cores: 1
      taskmanager.memory.framework.heap.size: 128m
      taskmanager.memory.framework.off-heap.size: 128m
      taskmanager.memory.task.heap.size: 512m
      taskmanager.memory.task.off-heap.size: 0m
      taskmanager.memory.managed.size: 32m
      taskmanager.memory.network.min: 32m
      taskmanager.memory.network.max: 32m
      taskmanager.memory.jvm-metaspace.size: 256m
      taskmanager.memory.jvm-overhead.min: 192m
      taskmanager.memory.jvm-overhead.max: 192m
      classloader.resolve-order: child-first
      parallelism.default: 2
      heartbeat.interval: 1s
      pekko.ask.timeout: 3min
      pekko.startup-timeout: 3min
      pekko.lookup.timeout: 3min
      pekko.tcp.timeout: 3min
      heartbeat.timeout: 3min
      client.timeout: 3min
      execution.checkpointing.dir: %s
      """;

  private final Path folder;
  private final String classpath;
  private final Map<Process, Path> logs = new ConcurrentHashMap<>();
  private final List<Process> taskManagers = new ArrayList<>();
  private final Thread killer = new Thread(this::killAll);

  /** Starts it, with its files and logs in the folder. A client waits until it is up. */
  public FlinkCluster(Path folder) throws IOException {
    this.folder = Files.createDirectories(folder);
    Files.writeString(
        folder.resolve("config.yaml"),
        CONFIG.formatted(
            PostgresServer.freePort(),
            PostgresServer.freePort(),
            folder.resolve("checkpoints").toUri()));
    List<Path> jars = new ArrayList<>(FlinkJobJar.ofCluster());
    for (String name : List.of("slf4j-api.jar", "slf4j-simple.jar")) {
      // The build puts these among the resources.
      try (InputStream in = FlinkCluster.class.getResourceAsStream("flink/" + name)) {
        Files.copy(requireNonNull(in), folder.resolve(name));
      }
      jars.add(folder.resolve(name));
    }
    classpath = String.join(File.pathSeparator, jars.stream().map(Path::toString).toList());
    Runtime.getRuntime().addShutdownHook(killer);
    startServer("runtime.entrypoint.StandaloneSessionClusterEntrypoint");
    replenish();
  }

  /** Starts TaskManagers until two are alive. */
  public void replenish() throws IOException {
    while (taskManagers().size() < 2) {
      taskManagers.add(startServer("runtime.taskexecutor.TaskManagerRunner"));
    }
  }

  /** Starts Flink's command line, as {@code flink ARGUMENTS}. Only it gets the variables. */
  public Process client(Map<String, String> variables, String... arguments) throws IOException {
    return start("client.cli.CliFrontend", List.of(arguments), variables);
  }

  /** Sends SIGKILL to a TaskManager. */
  public void killTaskManager(long pid) {
    taskManagers.stream()
        .filter(process -> process.pid() == pid)
        .findFirst()
        .orElseThrow(
            () -> new IllegalArgumentException(pid + " is no TaskManager of this cluster."))
        .destroyForcibly()
        .onExit()
        .join();
  }

  /** The ids of the TaskManagers' processes that are alive. */
  public List<Long> taskManagers() {
    return taskManagers.stream().filter(Process::isAlive).map(Process::pid).toList();
  }

  /** What one of its processes has printed. */
  public String output(Process process) throws IOException {
    return Files.readString(requireNonNull(logs.get(process)));
  }

  /** Also prints what its processes have printed. */
  @Override
  public void close() throws IOException {
    killAll();
    Runtime.getRuntime().removeShutdownHook(killer);
    for (Path log : new TreeSet<>(logs.values())) {
      System.out.println("== " + log.getFileName());
      Files.copy(log, System.out);
    }
  }

  private Process startServer(String main) throws IOException {
    return start(main, List.of("--configDir", folder.toString()), Map.of());
  }

  private Process start(String main, List<String> arguments, Map<String, String> variables)
      throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx768m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-BytecodeVerificationRemote",
                "--add-opens=java.base/java.lang=ALL-UNNAMED",
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + Files.createTempDirectory(folder, "tmp"),
                "-Dorg.slf4j.simpleLogger.log.org.apache=warn",
                "-Dorg.slf4j.simpleLogger.log.org.apache.kafka=error",
                "-cp",
                classpath,
                "org.apache.flink." + main));
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.matches("(PIPELINE|OPENLINEAGE|FLINK)_.*"));
    builder.environment().putAll(variables);
    builder.environment().put("FLINK_CONF_DIR", folder.toString());
    Path log = folder.resolve(logs.size() + "-" + main + ".log");
    Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    logs.put(process, log);
    return process;
  }

  private void killAll() {
    logs.keySet().forEach(process -> process.destroyForcibly().onExit().join());
  }
}
