package dev.penstock.support;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** SeaweedFS on loopback, as an S3 with one bucket. It ends with this JVM, however that ends. */
public final class SeaweedServer implements AutoCloseable {
  /** The system property that names the {@code weed} program. */
  public static final String PROPERTY = "penstock.weed";

  public static final String BUCKET = "s3a://lake";

  private static final String KEY = "loopback";
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final String UNTIL_INPUT_ENDS = "\"$@\" & read -r _; kill -9 $!; wait";
  private static final String IDENTITIES =
      """
      {"identities": [{"name": "tests", "actions": ["Admin", "Read", "Write", "List"],
        "credentials": [{"accessKey": "%1$s", "secretKey": "%1$s"}]}]}
      """
          .formatted(KEY);

  private final Process process;
  private final int s3Port;

  public SeaweedServer(Path folder) throws IOException, InterruptedException {
    Files.createDirectories(folder);
    Files.writeString(folder.resolve("s3.json"), IDENTITIES);
    List<String> words = new ArrayList<>(List.of("sh", "-c", UNTIL_INPUT_ENDS, "sh"));
    words.addAll(List.of(System.getProperty(PROPERTY), "-logtostderr", "server", "-dir=."));
    words.addAll(List.of("-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-s3.ip.bind=127.0.0.1"));
    words.addAll(List.of("-master.telemetry=false", "-master.volumeSizeLimitMB=64"));
    words.addAll(List.of("-volume.max=100", "-s3", "-s3.config=s3.json", "-s3.port.iceberg=0"));
    words.addAll(List.of("-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock"));
    List<Integer> ports = freePorts(8);
    int next = 0;
    for (String part : List.of("s3", "filer", "master", "volume")) {
      words.add("-" + part + ".port=" + ports.get(next++));
      words.add("-" + part + ".port.grpc=" + ports.get(next++));
    }
    s3Port = ports.get(0);
    Path log = folder.resolve("log");
    process =
        new ProcessBuilder(words)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    long start = System.nanoTime();
    while (!makeBucket(ports.get(2))) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        close();
        throw new IOException("Cannot start SeaweedFS. It printed:\n" + Files.readString(log));
      }
      Thread.sleep(200);
    }
  }

  /** With these, S3A asks no other host: for credentials, a region or anything else. */
  public Map<String, String> hadoopSettings() {
    return Map.of(
        "fs.s3a.endpoint", "http://127.0.0.1:" + s3Port,
        "fs.s3a.endpoint.region", "us-east-1",
        "fs.s3a.path.style.access", "true",
        "fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "fs.s3a.access.key", KEY,
        "fs.s3a.secret.key", KEY,
        "fs.s3a.attempts.maximum", "2",
        "fs.s3a.retry.limit", "2");
  }

  @Override
  public void close() throws IOException {
    process.getOutputStream().close();
    process.onExit().join();
  }

  private boolean makeBucket(int filerPort) throws InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + filerPort + "/buckets/lake/"))
            .POST(HttpRequest.BodyPublishers.noBody())
            .build();
    try (Socket s3 = new Socket(InetAddress.getLoopbackAddress(), s3Port)) {
      return HttpClient.newHttpClient()
              .send(request, HttpResponse.BodyHandlers.discarding())
              .statusCode()
          == 201;
    } catch (IOException e) {
      return false;
    }
  }

  private static List<Integer> freePorts(int count) throws IOException {
    List<ServerSocket> held = new ArrayList<>();
    try {
      while (held.size() < count) {
        held.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
      }
      return held.stream().map(ServerSocket::getLocalPort).toList();
    } finally {
      for (ServerSocket socket : held) {
        socket.close();
      }
    }
  }
}
