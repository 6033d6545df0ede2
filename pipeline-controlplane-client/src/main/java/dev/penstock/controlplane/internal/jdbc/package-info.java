@NullMarked
package dev.penstock.controlplane.internal.jdbc;

import org.jspecify.annotations.NullMarked;
