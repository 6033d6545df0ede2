package dev.penstock.quality.internal.scan;

import dev.penstock.quality.internal.model.DataColumn;
import dev.penstock.quality.internal.rows.CellVector;
import dev.penstock.quality.internal.rows.RowBatch;
import java.util.Arrays;
import java.util.List;

/** Turns rows into keys, for an engine that compares them somewhere else. */
public final class KeyEncoder {
  public interface KeyListener {
    /**
     * Takes one key of one row.
     *
     * @param index of its columns in the list of keys
     * @param bytes the same for two keys exactly if their values are equal
     * @param nulls how many of its values are null
     * @param oversized whether one is a number that cannot be compared
     */
    void key(int index, byte[] bytes, int nulls, boolean oversized);
  }

  private KeyEncoder() {}

  public static RowBatch batch(List<List<DataColumn>> keys, KeyListener listener) {
    KeyBytes key = new KeyBytes();
    return new RowBatch(
        keys.stream().flatMap(List::stream).toList(),
        batch -> {
          for (int index = 0; index < keys.size(); index++) {
            CellVector[] columns = KeyBytes.columns(batch, keys.get(index));
            for (int i = 0; i < columns[0].size(); i++) {
              key.read(columns, i);
              listener.key(
                  index, Arrays.copyOf(key.bytes(), key.length()), key.nulls(), key.isOversized());
            }
          }
        });
  }
}
