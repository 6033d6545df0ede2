package dev.penstock.controlplane.internal.sql;

/** A statement that changes rows. */
public final class Update extends Sql<Update> {
  Update(Channel channel, String sql) {
    super(channel, sql);
  }

  /** Returns how many rows it changed. */
  public int execute() {
    return channel.count(bound());
  }

  /** Has it carried out before whatever follows it, without waiting for that now. */
  public void send() {
    channel.send(bound(), count -> {});
  }

  /** As {@link #send}. Unless it changes just one row, the transaction fails before its commit. */
  public void sendForOne(String otherwise) {
    channel.send(
        bound(),
        count -> {
          if (count != 1) {
            throw new IllegalStateException(otherwise);
          }
        });
  }

  @Override
  Update self() {
    return this;
  }
}
