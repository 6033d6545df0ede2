package dev.penstock.testkit.internal.proof;

import dev.penstock.runtime.ExitCode;
import dev.penstock.testkit.internal.sandbox.LaunchInterceptor;
import dev.penstock.testkit.internal.sandbox.LaunchSpec;
import dev.penstock.testkit.internal.sandbox.ObservedLaunch;
import dev.penstock.testkit.internal.sandbox.TestSandbox;

/** The launches of one proof. Closing puts the sandbox back as it was found. */
final class ProofLaunches implements AutoCloseable {
  private final TestSandbox sandbox;
  private final LaunchSpec plan;
  private final String claim;

  /** The claim follows the pipeline's name, as in "is safe to rerun". */
  ProofLaunches(TestSandbox sandbox, LaunchSpec plan, String claim) {
    this.sandbox = sandbox;
    this.plan = plan;
    this.claim = plan.spec().pipelineId() + " " + claim;
    plan.reset().run();
    sandbox.save();
  }

  /** Restores the sandbox, and the stand-ins of the test, to the start of the proof. */
  void rewind() {
    sandbox.restore();
    plan.reset().run();
  }

  ObservedLaunch launch(LaunchSpec variant, LaunchInterceptor interceptor) {
    return ObservedLaunch.of(sandbox, variant, interceptor);
  }

  /** Checks that the undisturbed launch, to which the others are compared, ran and succeeded. */
  ObservedLaunch requireSuccess(ObservedLaunch launched) {
    if (launched.result().exitCode() != ExitCode.OK) {
      AssertionError failure =
          untestable("it does not succeed even when left alone." + launched.describeEnding());
      launched.result().cause().ifPresent(failure::addSuppressed);
      throw failure;
    }
    if (!launched.result().wasExecuted()) {
      throw untestable(
          "the test has already run this request, so the job was not called. Prove it first, or on another date.");
    }
    return launched;
  }

  AssertionError nothingToCompare() {
    return untestable(
        "it wrote no row and changed nothing that the kit can see. Give it input that makes it write.");
  }

  /** Returns the error for a proof that could not have found a fault, and so proves nothing. */
  AssertionError untestable(String cause) {
    return new AssertionError("Cannot prove that " + claim + ": " + cause);
  }

  AssertionError disproved(String cause) {
    return new AssertionError("It is not true that " + claim + ": " + cause);
  }

  @Override
  public void close() {
    rewind();
  }
}
