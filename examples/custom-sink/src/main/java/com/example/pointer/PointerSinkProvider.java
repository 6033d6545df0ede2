package com.example.pointer;

import dev.penstock.runtime.spi.sink.DeclaredKeys;
import dev.penstock.runtime.spi.sink.Sink;
import dev.penstock.runtime.spi.sink.SinkCapability;
import dev.penstock.runtime.spi.sink.SinkEnvironment;
import dev.penstock.runtime.spi.sink.SinkProvider;
import dev.penstock.runtime.spi.sink.SinkType;
import dev.penstock.runtime.spi.sink.StagingKind;
import java.util.Set;

/** Installs the sink. It is named in {@code META-INF/services}. */
public final class PointerSinkProvider implements SinkProvider, SinkType {
  @Override
  public SinkType type() {
    return this;
  }

  @Override
  public Sink open(SinkEnvironment environment) {
    return new PointerSink(environment);
  }

  @Override
  public String name() {
    return "pointer";
  }

  @Override
  public StagingKind staging() {
    return StagingKind.LOCAL_FOLDER;
  }

  @Override
  public Set<SinkCapability> capabilities() {
    return Set.of(SinkCapability.KEEPS_VERSIONS);
  }

  @Override
  public Set<String> options() {
    return Set.of("permissions");
  }

  @Override
  public void validate(DeclaredKeys output, DeclaredKeys options) {
    output.check("location", text -> !text.contains(":/"), "must be a path, and not a URI");
    options.check(
        "permissions", text -> text.matches("r[w-]-([r-][w-]-){2}"), "is written as in rw-r-----");
  }
}
