@NullMarked
package dev.penstock.controlplane.internal.jdbc.asset;

import org.jspecify.annotations.NullMarked;
