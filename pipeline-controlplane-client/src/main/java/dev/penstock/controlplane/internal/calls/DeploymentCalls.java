package dev.penstock.controlplane.internal.calls;

import dev.penstock.runtime.store.Deployment;
import dev.penstock.runtime.store.Deployments;
import java.util.List;
import java.util.Optional;

/** The remote form of {@link Deployments}, whose list comes in pages. */
public interface DeploymentCalls extends Deployments {
  /** Lists the deployments that are in force, by pipeline. */
  ResultPage<Deployment> page(Optional<String> cursor, int limit);

  @Override
  default List<Deployment> list() {
    return ResultPage.all(this::page);
  }
}
