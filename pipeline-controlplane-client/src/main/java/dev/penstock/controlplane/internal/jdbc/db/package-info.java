/**
 * Connections, transactions, migrations and the two SQL dialects. Start at {@code StoreDatabase}.
 */
@NullMarked
package dev.penstock.controlplane.internal.jdbc.db;

import org.jspecify.annotations.NullMarked;
