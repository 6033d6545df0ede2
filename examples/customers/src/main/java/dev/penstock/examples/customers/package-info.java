/** A job that keeps a table in step with a REST API. */
@NullMarked
package dev.penstock.examples.customers;

import org.jspecify.annotations.NullMarked;
