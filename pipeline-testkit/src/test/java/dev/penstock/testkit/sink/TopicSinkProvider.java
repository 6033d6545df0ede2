package dev.penstock.testkit.sink;

import dev.penstock.runtime.spi.sink.DeclaredKeys;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SinkCapability;
import dev.penstock.runtime.spi.sink.SinkEnvironment;
import dev.penstock.runtime.spi.sink.SinkProvider;
import dev.penstock.runtime.spi.sink.SinkType;
import dev.penstock.runtime.spi.sink.StagingKind;
import java.util.Set;

/** Installs the {@link TopicSink}. */
public final class TopicSinkProvider implements SinkProvider, SinkType {
  @Override
  public SinkType type() {
    return this;
  }

  @Override
  public Sink open(SinkEnvironment environment) {
    return new TopicSink(environment);
  }

  @Override
  public String name() {
    return "topic";
  }

  @Override
  public StagingKind staging() {
    return StagingKind.LOCAL_FOLDER;
  }

  @Override
  public Set<SinkCapability> capabilities() {
    return Set.of(SinkCapability.APPENDS);
  }

  @Override
  public Set<String> options() {
    return Set.of("compression");
  }

  @Override
  public Set<String> variables() {
    return Set.of("SPOOL");
  }

  @Override
  public void validate(DeclaredKeys output, DeclaredKeys options) {
    options.require("compression");
  }
}
