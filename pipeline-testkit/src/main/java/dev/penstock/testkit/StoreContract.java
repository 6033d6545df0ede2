package dev.penstock.testkit;

import dev.penstock.testkit.internal.harness.StoreTestBase;
import dev.penstock.testkit.internal.store.LaunchCases;
import dev.penstock.testkit.internal.store.LeaseCases;
import dev.penstock.testkit.internal.store.PublishCases;
import dev.penstock.testkit.internal.store.SignalCases;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * What a store needs from its database, as JUnit tests: launches that race, leases, workers that
 * die or freeze, and publications that overlap. Extend it to try the store on a database, pool or
 * proxy of your own. Some cases start JVMs on the test's own classpath and send them signals, so it
 * needs a POSIX system. Later versions may add cases.
 */
public abstract class StoreContract {
  /** Hands each nested group of cases the way to make a store, before its own set-up runs. */
  @RegisterExtension
  final BeforeEachCallback storeFactory =
      context -> {
        if (context.getRequiredTestInstance() instanceof StoreTestBase cases) {
          cases.useStores(this::newStore);
        }
      };

  protected StoreContract() {}

  /**
   * Makes a new, empty store.
   *
   * @param folder empty, and deleted after the test
   */
  protected abstract StoreFixture newStore(Path folder);

  @Nested
  class LaunchTests extends LaunchCases {}

  @Nested
  class LeaseTests extends LeaseCases {}

  @Nested
  class SignalTests extends SignalCases {}

  @Nested
  class PublishTests extends PublishCases {}
}
