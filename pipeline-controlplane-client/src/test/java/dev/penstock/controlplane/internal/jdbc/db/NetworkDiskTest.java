package dev.penstock.controlplane.internal.jdbc.db;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.penstock.runtime.PipelineException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NetworkDiskTest {
  @ParameterizedTest
  @ValueSource(strings = {"nfs", "nfs4", "cifs", "smbfs", "fuse.sshfs"})
  void aStoreIsNotMadeOnANetworkFileSystem(String type) {
    assertThatThrownBy(() -> SqliteDialect.requireLocal("Cannot open the store: ", type))
        .isInstanceOf(PipelineException.class)
        .hasMessageContainingAll("a network file system (" + type + ")", "a local disk");
  }
}
