# Model-written. In every file here an entry reads "English | Chinese", "; " parts a list,
# and $name is filled in by the generator.
men: Tom; Omar; Hugo; Ravi; Peter; Felix; Ivan; Marco; David; Kofi; Simon; Lucas | 志强; 建国; 浩然; 俊杰; 文博; 天宇; 大伟; 永刚; 家豪; 海涛; 明辉; 振华
women: Anna; Maya; Clara; Priya; Lucy; Nadia; Emma; Sofia; Grace; Irene; Julia; Helen | 秀英; 雅婷; 丽娜; 晓梅; 欣怡; 桂芳; 静雯; 美玲; 雪莹; 慧敏; 玉兰; 思琪
stop: . | 。
comma: ",  | 、"
pause: ",  | ，"
and: $a and $b | $a和$b
or: $a or $b | $a或$b
quoted: '"$text" | “$text”'
so: So $claim. | 所以，$claim。

fact: $a
if:
  - if $a, then $b | 如果$a，那么$b
  - $b whenever $a | 只要$a，$b_then
only_if: $a only if $b | 只有$b，$a_only
unless: $a unless $b | 除非$b，否则$a
either: either $a or $b, or both | 或者$a，或者$b（也可能兼而有之）
not_both: it cannot be both that $a and that $b | “$a”和“$b”不会同时成立
if_both: if $a and $b, then $c | 如果$a，并且$b，那么$c
if_either: if $a or $b, then $c | 只要$a或者$b，$c_then

activities:
  - $name joins the hike; $name does not join the hike | $name^参加远足; $name^不参加远足
  - $name is on duty; $name is not on duty | $name^值班; $name^不值班
  - $name votes for the plan; $name does not vote for the plan | $name^投赞成票; $name^不投赞成票
  - $name is selected; $name is not selected | $name^入选; $name^不入选
  - $name gives a talk; $name does not give a talk | $name^作报告; $name^不作报告
events:
  - - the alarm rings; the alarm does not ring | 警报^会响; 警报^不会响
    - the gate opens; the gate does not open | 闸门^会打开; 闸门^不会打开
    - the pump starts; the pump does not start | 水泵^会启动; 水泵^不会启动
    - the lamp flashes; the lamp does not flash | 指示灯^会闪; 指示灯^不会闪
    - the fan turns; the fan does not turn | 风扇^会转; 风扇^不会转
    - the belt moves; the belt does not move | 传送带^会动; 传送带^不会动
    - the screen lights up; the screen does not light up | 屏幕^会亮; 屏幕^不会亮
  - - the museum opens; the museum does not open | 博物馆^开放; 博物馆^不开放
    - the ferry runs; the ferry does not run | 渡轮^运营; 渡轮^不运营
    - the market is held; the market is not held | 集市^开市; 集市^不开市
    - the band plays; the band does not play | 乐队^演出; 乐队^不演出
    - the bridge is closed; the bridge is not closed | 大桥^封闭; 大桥^不封闭
    - the race is postponed; the race is not postponed | 比赛^延期; 比赛^不延期
    - the hotel takes guests; the hotel does not take guests | 宾馆^接待客人; 宾馆^不接待客人
  - - the firm hires staff; the firm does not hire staff | 公司^招人; 公司^不招人
    - the bank grants the loan; the bank does not grant the loan | 银行^放贷; 银行^不放贷
    - the factory expands; the factory does not expand | 工厂^扩建; 工厂^不扩建
    - the supplier cuts prices; the supplier does not cut prices | 供应商^降价; 供应商^不降价
    - the client signs; the client does not sign | 客户^签约; 客户^不签约
    - the shop moves; the shop does not move | 门店^搬迁; 门店^不搬迁
    - the board meets; the board does not meet | 董事会^开会; 董事会^不开会
