/** Connections, transactions and migrations, and how the databases differ. */
@NullMarked
package dev.penstock.controlplane.internal.db;

import org.jspecify.annotations.NullMarked;
