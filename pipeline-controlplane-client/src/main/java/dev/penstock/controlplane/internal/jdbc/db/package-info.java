@NullMarked
package dev.penstock.controlplane.internal.jdbc.db;

import org.jspecify.annotations.NullMarked;
