pipeline: customer-sync
owner: crm-team
entrypoint: dev.penstock.examples.customers.CustomerSync
classpath: [target/customers.jar, target/lib/*]
outputs:
  - asset: crm.customers
    table: customers
    connection: warehouse
    mode: merge
    keys: [id]
    contract: customers.odcs.yaml
dead_letters:
  max_percent: 2
