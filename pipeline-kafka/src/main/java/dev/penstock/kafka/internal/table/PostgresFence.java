package dev.penstock.kafka.internal.table;

import dev.penstock.boundary.internal.sink.jdbc.StepTransaction;
import dev.penstock.runtime.JobFailure;
import dev.penstock.runtime.internal.model.stream.StepMarker;
import dev.penstock.runtime.internal.model.stream.StreamState;
import dev.penstock.runtime.internal.protocol.AssetLayout;
import dev.penstock.runtime.internal.stream.StepFence;
import dev.penstock.runtime.internal.stream.TableFence;
import dev.penstock.runtime.internal.worker.WorkerPlugins;
import dev.penstock.runtime.internal.worker.WorkerSinkEnvironment;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Fences the PostgreSQL tables of a plain stream. It keeps no connection. */
public final class PostgresFence implements StepFence {
  private final List<AssetLayout> tables;
  private final WorkerPlugins plugins;
  private final TableFence markers;

  public PostgresFence(String pipelineId, List<AssetLayout> tables, WorkerPlugins plugins) {
    this.tables = tables;
    this.plugins = plugins;
    markers = new TableFence(pipelineId, tables, plugins);
  }

  @Override
  public Optional<StepMarker> fence(String storeId, StreamState state) {
    try (StepTransaction transaction = connect()) {
      // A void marker of the last decided step turns the earlier ones away too.
      transaction.fence(
          state.decided().isEmpty()
              ? List.of()
              : markers.pending(
                  state.decided().get(state.decided().size() - 1).marker(storeId, Map.of())));
    } catch (IOException e) {
      throw failure(e);
    }
    return markers.fence(storeId, state);
  }

  TableFence markers() {
    return markers;
  }

  StepTransaction connect() throws IOException {
    return new StepTransaction(
        new WorkerSinkEnvironment(plugins.connections()), List.copyOf(tables));
  }

  JobFailure failure(IOException e) {
    return TableFence.failure(tables.get(0), e);
  }
}
