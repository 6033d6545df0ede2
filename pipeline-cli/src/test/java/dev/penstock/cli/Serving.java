package dev.penstock.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code pipeline serve} as a process that has said where it listens. */
public record Serving(Workspace.Launch launch, String url) {
  private static final Pattern URL = Pattern.compile("https?://127\\.0\\.0\\.1:\\d+");

  /** The options follow {@code serve}. */
  public static Serving start(Workspace here, String options) throws Exception {
    Workspace.Launch launch = here.start("serve " + options);
    Workspace.await(
        "the server",
        () -> Files.readString(launch.out()).endsWith("\n") || !launch.process().isAlive());
    Matcher url = URL.matcher(Files.readString(launch.out()));
    assertThat(url.find()).as("a URL, after%n%s", Files.readString(launch.err())).isTrue();
    return new Serving(launch, url.group());
  }

  public int port() {
    return URI.create(url).getPort();
  }

  public void kill() {
    launch.process().destroyForcibly().onExit().join();
  }
}
