import dev.penstock.runtime.Pipeline
import dev.penstock.spark.SparkAssets
import org.apache.spark.sql.SparkSession

case class Order(id: Long, amount: Long)

object LargeOrders {
  def main(args: Array[String]): Unit = Pipeline.main(args, run => {
    val spark = SparkAssets.session(run, SparkSession.builder())
    import spark.implicits._

    val orders = SparkAssets.read(run, spark, "orders", _.schema("id long, amount long")).as[Order]
    SparkAssets.write(run, "large_orders", orders.filter(_.amount > 100))
  })
}
