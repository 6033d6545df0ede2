package dev.penstock.boundary;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.penstock.runtime.FailureClass;
import dev.penstock.runtime.spi.FailureClassifier.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** A table of failures: how each is brought about, and the class that it must get. */
final class Signals {
  static final List<Phase> CONNECT = List.of(Phase.CONNECT);
  static final List<Phase> EXECUTE = List.of(Phase.EXECUTE);
  static final List<Phase> COMMIT = List.of(Phase.COMMIT);
  static final List<Phase> ANY = List.of(Phase.values());

  /** Makes a call through the boundary that fails in that phase. */
  interface Provocation {
    void run(Boundary boundary, Phase phase) throws Exception;
  }

  record Signal(
      String source, String clue, List<Phase> phases, FailureClass expected, Provocation how) {}

  final List<Signal> all = new ArrayList<>();
  private String source;

  Signals from(String system) {
    source = system;
    return this;
  }

  Signals provoked(String clue, List<Phase> phases, FailureClass expected, Provocation how) {
    all.add(new Signal(source, clue, phases, expected, how));
    return this;
  }

  Signals thrown(String clue, List<Phase> phases, FailureClass expected, Callable<Exception> make) {
    return provoked(
        clue, phases, expected, (boundary, phase) -> raise(boundary, phase, make.call()));
  }

  /** For a library's own call, which fails with no adapter around it. */
  Signals caught(String clue, List<Phase> phases, FailureClass expected, Boundary.Action call) {
    return thrown(
        clue,
        phases,
        expected,
        () -> requireNonNull(catchThrowableOfType(Exception.class, call::run), "it did not fail"));
  }

  static void raise(Boundary boundary, Phase phase, Exception thrown) {
    boundary.call(
        BoundaryCall.CallKind.WRITE,
        progress -> {
          progress.enter(phase);
          throw thrown;
        },
        null);
  }
}
