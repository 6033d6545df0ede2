package dev.penstock.server.internal.console.page;

import dev.penstock.server.internal.console.query.RunActivity;

/** A page that the browser keeps up to date while the runs that it shows have yet to end. */
public interface LivePage {
  RunActivity activity();
}
