@NullMarked
package dev.penstock.controlplane.internal.jdbc.outbox;

import org.jspecify.annotations.NullMarked;
