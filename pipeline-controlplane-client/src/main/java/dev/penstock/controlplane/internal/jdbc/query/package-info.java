@NullMarked
package dev.penstock.controlplane.internal.jdbc.query;

import org.jspecify.annotations.NullMarked;
