package dev.penstock.testkit;

import dev.penstock.testkit.internal.store.ApprovalCases;
import dev.penstock.testkit.internal.store.BackfillApprovalCases;
import dev.penstock.testkit.internal.store.BackfillCases;
import dev.penstock.testkit.internal.store.ChangeCases;
import dev.penstock.testkit.internal.store.DeadLetterCases;
import dev.penstock.testkit.internal.store.DeploymentCases;
import dev.penstock.testkit.internal.store.EffectCases;
import dev.penstock.testkit.internal.store.ExplainCases;
import dev.penstock.testkit.internal.store.ExportCases;
import dev.penstock.testkit.internal.store.GateCases;
import dev.penstock.testkit.internal.store.GraphCases;
import dev.penstock.testkit.internal.store.InputCases;
import dev.penstock.testkit.internal.store.InvalidationCases;
import dev.penstock.testkit.internal.store.IsolatedBackfillCases;
import dev.penstock.testkit.internal.store.LaunchCases;
import dev.penstock.testkit.internal.store.LeaseCases;
import dev.penstock.testkit.internal.store.LocationCases;
import dev.penstock.testkit.internal.store.OwnershipCases;
import dev.penstock.testkit.internal.store.PolicyCases;
import dev.penstock.testkit.internal.store.PruneCases;
import dev.penstock.testkit.internal.store.PrunedKeyCases;
import dev.penstock.testkit.internal.store.PublishCases;
import dev.penstock.testkit.internal.store.RankCases;
import dev.penstock.testkit.internal.store.RecordCases;
import dev.penstock.testkit.internal.store.RelaunchCases;
import dev.penstock.testkit.internal.store.ScheduleCases;
import dev.penstock.testkit.internal.store.SignalCases;
import dev.penstock.testkit.internal.store.StateCases;
import dev.penstock.testkit.internal.store.WaitingOutputCases;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;

/**
 * What a store must do, as JUnit tests. Extend it to try the store on a database, pool or proxy of
 * your own. Some cases start JVMs on the test's own classpath and send them signals, so it needs a
 * POSIX system. Later versions may add cases.
 */
public abstract class StoreContract {
  protected StoreContract() {}

  /**
   * Makes a new, empty store.
   *
   * @param folder empty, and deleted after the test
   */
  protected abstract StoreFixture newStore(Path folder);

  @Nested
  class States extends StateCases {
    States() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class Graph extends GraphCases {
    Graph() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class Explanations extends ExplainCases {
    Explanations() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class Launching extends LaunchCases {
    Launching() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class Leases extends LeaseCases {
    Leases() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class Signals extends SignalCases {
    Signals() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class Gate extends GateCases {
    Gate() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class Publishing extends PublishCases {
    Publishing() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class Ownership extends OwnershipCases {
    Ownership() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class Inputs extends InputCases {
    Inputs() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class Policy extends PolicyCases {
    Policy() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class Changes extends ChangeCases {
    Changes() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class Approving extends ApprovalCases {
    Approving() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class Deploying extends DeploymentCases {
    Deploying() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class Scheduling extends ScheduleCases {
    Scheduling() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class Backfilling extends BackfillCases {
    Backfilling() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class IsolatedBackfills extends IsolatedBackfillCases {
    IsolatedBackfills() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class BackfillApprovals extends BackfillApprovalCases {
    BackfillApprovals() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class Effects extends EffectCases {
    Effects() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class DeadLetters extends DeadLetterCases {
    DeadLetters() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class Records extends RecordCases {
    Records() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class Pruning extends PruneCases {
    Pruning() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class Moving extends ExportCases {
    Moving() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class Ranks extends RankCases {
    Ranks() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class Locations extends LocationCases {
    Locations() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class WaitingOutput extends WaitingOutputCases {
    WaitingOutput() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class Relaunching extends RelaunchCases {
    Relaunching() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class PrunedKeys extends PrunedKeyCases {
    PrunedKeys() {
      super(StoreContract.this::newStore);
    }
  }

  @Nested
  class Invalidation extends InvalidationCases {
    Invalidation() {
      super(StoreContract.this::newStore);
    }
  }
}
