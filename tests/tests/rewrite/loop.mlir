// Adds exp(x) to x until the sum is large. The ops that repeat an outer one can be merged with it,
// but not those of the two branches, nor the one after the loop.
!v = tensor<3xf32>
!n = tensor<f32>
!b = tensor<i1>
func.func @main(%x: !v) -> (!v {graph.name = "y"}, !v, !v) {
  %limit = "graph.constant"() {value = [20.0]} : () -> !n
  %e = "pd.exp"(%x) : (!v) -> !v
  %total = "pd.reduce_sum"(%e) : (!v) -> !n
  %goes = "pd.less_than"(%total, %limit) : (!n, !n) -> !b
  %r:2 = "graph.while"(%goes, %x, %x) ({
  ^bb0(%sum: !v, %wave: !v):
    %again = "pd.exp"(%x) : (!v) -> !v
    %same = "pd.scale"(%sum) : (!v) -> !v
    %next = "pd.elementwise_add"(%same, %again) : (!v, !v) -> !v
    %either = "graph.if"(%goes) ({
      %a = "pd.sin"(%x) : (!v) -> !v
      %b = "pd.assign"(%a) : (!v) -> !v
      "graph.yield"(%b) : (!v) -> ()
    }, {
      %a = "pd.sin"(%x) : (!v) -> !v
      "graph.yield"(%a) : (!v) -> ()
    }) : (!b) -> !v
    %now = "pd.reduce_sum"(%next) : (!v) -> !n
    %on = "pd.less_than"(%now, %limit) : (!n, !n) -> !b
    "graph.yield"(%on, %next, %either) : (!b, !v, !v) -> ()
  }) : (!b, !v, !v) -> (!v, !v)
  %last = "pd.sin"(%x) : (!v) -> !v
  return %r#0, %r#1, %last : !v, !v, !v
}
