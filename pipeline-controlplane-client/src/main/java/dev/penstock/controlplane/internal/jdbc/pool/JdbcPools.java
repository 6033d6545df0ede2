package dev.penstock.controlplane.internal.jdbc.pool;

import dev.penstock.controlplane.internal.jdbc.db.StoreDatabase;
import dev.penstock.controlplane.internal.jdbc.db.StoreTx;
import dev.penstock.controlplane.internal.jdbc.policy.PolicyRepository;
import dev.penstock.runtime.internal.protocol.PoolStore;
import java.util.List;
import java.util.TreeMap;

/** Lists the policy's pools, with the runs that hold or wait for their places. */
public record JdbcPools(StoreDatabase database) implements PoolStore {
  @Override
  public List<PoolStatus> list() {
    return database.read(JdbcPools::list);
  }

  public static List<PoolStatus> list(StoreTx tx) {
    return new TreeMap<>(PolicyRepository.review(tx).rules().pools())
        .entrySet().stream()
            .map(pool -> new PoolPlaces(tx, pool.getKey(), pool.getValue()).status())
            .toList();
  }
}
