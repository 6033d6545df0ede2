@NullMarked
package dev.penstock.controlplane.internal.jdbc.catalog;

import org.jspecify.annotations.NullMarked;
