package dev.penstock.testkit.internal.proof;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.penstock.runtime.RunContext;
import dev.penstock.runtime.internal.text.EnvReferences;
import dev.penstock.testkit.internal.sandbox.BoundaryTry;
import dev.penstock.testkit.internal.sandbox.LaunchInterceptor;
import dev.penstock.testkit.internal.sandbox.LaunchSpec;
import dev.penstock.testkit.internal.sandbox.ObservedLaunch;
import dev.penstock.testkit.internal.sandbox.TestSandbox;
import java.io.File;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds out whether a launch was given the canary at all. */
final class CanaryExposure implements LaunchInterceptor {
  private final CanaryValue canary;
  private volatile boolean given;
  private boolean secret;

  CanaryExposure(CanaryValue canary, TestSandbox sandbox, LaunchSpec plan) {
    this.canary = canary;
    given =
        canary.isIn(new SandboxSnapshot(sandbox, plan).surroundings().parts().toString())
            || canary.isBelow(sandbox.folder())
            || ((plan.isCommand() || plan.spec().afterPublish().isPresent())
                && canary.isIn(sandbox.variables().values().toString()));
  }

  @Override
  public void after(BoundaryTry call, @Nullable Object result) {
    Object body = result instanceof HttpResponse<?> response ? response.body() : result;
    if (canary.isIn(
        body instanceof byte[] bytes ? new String(bytes, UTF_8) : String.valueOf(body))) {
      given = true;
    }
  }

  /** Looks at what the run was handed: parameters, the files that they name, and inputs. */
  void consider(ObservedLaunch launched) {
    RunContext context = launched.run().context();
    EnvReferences references = EnvReferences.from(launched.sandbox().variables());
    List<String> handed = new ArrayList<>();
    for (String written : context.parameters().values()) {
      String resolved = references.resolve(written);
      secret |= canary.isIn(resolved) && !canary.isIn(written);
      handed.add(resolved);
    }
    context.inputAssets().forEach(input -> handed.add(references.resolve(input.storageRef())));
    for (String text : handed) {
      // A parameter such as "/" or "." is more likely a separator than a folder of data.
      boolean names = text.length() > 2 && new File(text).exists();
      if (!given && (canary.isIn(text) || (names && canary.isBelow(Path.of(text))))) {
        given = true;
      }
    }
  }

  boolean wasGiven() {
    return given;
  }

  /** Whether the canary came by a reference, in which case the runtime promises to mask it. */
  boolean isSecret() {
    return secret;
  }
}
