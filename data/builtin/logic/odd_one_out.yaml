# Model-written wording and world knowledge. The notation is explained in common.yaml.
which_word:
  - Which word does not belong with the others? | 哪个词与其他几个不是同一类？
  - Which of these is a different kind of thing from the rest? | 下列哪一项与其余各项类别不同？
which_pair: In which pair are the words related differently from the other pairs? | 哪一组词之间的关系与其他几组不同？
which_number: All but one of these numbers share a property. Which is the odd one out? | 下列各数中只有一个不具备其余各数的共同性质，是哪一个？
which_group: Going by places in the alphabet, which group of letters is unlike the others? | 按字母表中的位置看，哪一组字母的规律与其他几组不同？
category: All but "$odd" are $category. | 除“$odd”外都是$category。
relation: All but "$odd" give $relation. | 除“$odd”外都是$relation。
property: All but $odd are $property. | 除$odd外都是$property。
gaps: In all but $odd the letters move by $gaps. | 除$odd外，各组字母都依次移动 $gaps。
properties:
  multiple_2: even | 偶数
  multiple_3: multiples of 3 | 3的倍数
  multiple_5: multiples of 5 | 5的倍数
  multiple_7: multiples of 7 | 7的倍数
  multiple_13: multiples of 13 | 13的倍数
  square: squares | 平方数
  prime: prime | 质数
# Neighbouring categories. Each list opens with its name.
families:
  - - fruits; apple; pear; banana; cherry; peach; grape; pineapple | 水果; 苹果; 梨; 香蕉; 樱桃; 桃; 葡萄; 哈密瓜
    - vegetables; carrot; leek; cabbage; onion; spinach; potato; celery | 蔬菜; 胡萝卜; 葱; 白菜; 洋葱; 菠菜; 蒜; 芹菜
  - - birds; sparrow; owl; eagle; pigeon; crow; swallow; parrot | 鸟类; 麻雀; 猫头鹰; 鹰; 鸽子; 乌鸦; 鹤; 鹦鹉
    - mammals; horse; fox; tiger; rabbit; sheep; elephant; camel | 哺乳动物; 马; 狐狸; 老虎; 兔子; 羊; 长颈鹿; 骆驼
    - insects; ant; beetle; wasp; moth; butterfly; cricket; locust | 昆虫; 蚂蚁; 金龟子; 蝉; 飞蛾; 蝴蝶; 蟋蟀; 蝗虫
  - - land vehicles; bus; lorry; tram; bicycle; taxi; tractor; train | 陆上交通工具; 公交车; 卡车; 电车; 自行车; 轿车; 拖拉机; 火车
    - watercraft; canoe; ferry; yacht; raft; submarine; barge; kayak | 水上交通工具; 独木舟; 渡轮; 游艇; 竹筏; 潜水艇; 驳船; 皮划艇
  - - string instruments; violin; harp; cello; guitar; banjo; mandolin; lute | 弦乐器; 小提琴; 竖琴; 大提琴; 吉他; 二胡; 琵琶; 古筝
    - wind instruments; flute; oboe; trumpet; clarinet; tuba; bassoon; bugle | 管乐器; 长笛; 双簧管; 小号; 单簧管; 唢呐; 圆号; 洞箫
  - - furniture; chair; sofa; table; wardrobe; bed; stool; bookcase | 家具; 椅子; 沙发; 餐桌; 衣柜; 床; 凳子; 床头柜
    - tools; hammer; saw; chisel; pliers; spanner; drill; screwdriver | 工具; 锤子; 锯; 凿子; 钳子; 扳手; 电钻; 螺丝刀
  - - metals; iron; copper; tin; silver; zinc; aluminium; nickel | 金属; 铁; 黄铜; 锡; 白银; 锌; 铝; 不锈钢
    - fabrics; silk; linen; denim; velvet; tweed; satin; corduroy | 织物; 丝绸; 麻布; 牛仔布; 绢; 呢; 缎; 灯芯绒
relations:
  - a worker, then a workplace; chef–kitchen; judge–court; teacher–school; farmer–field; actor–theatre; nurse–hospital; miner–mine | 职业与工作场所; 厨师–厨房; 法官–法庭; 教师–学校; 农民–田地; 演员–剧院; 护士–医院; 飞行员–驾驶舱
  - a part, then its whole; page–book; petal–flower; wheel–car; finger–hand; branch–tree; sleeve–shirt; key–keyboard | 部分与整体; 书页–书; 花瓣–花; 车轮–汽车; 手指–手掌; 树枝–大树; 袖子–衬衫; 方向盘–卡车
  - a material, then its product; flour–bread; clay–brick; wool–sweater; milk–cheese; grape–wine; wood–paper; wax–candle | 原料与成品; 面粉–馒头; 黏土–砖; 羊毛–毛衣; 牛奶–奶酪; 葡萄–葡萄酒; 木材–纸; 大豆–豆腐
  - a tool, then its use; knife–cut; pen–write; broom–sweep; needle–sew; ruler–measure; spade–dig; oven–bake | 工具与用途; 刀–切割; 钢笔–书写; 扫帚–清扫; 针–缝纫; 尺子–测量; 铁锹–挖掘; 望远镜–观察
  - a kind, then its class; oak–tree; salmon–fish; rose–flower; chess–game; tea–drink; cobra–snake; tennis–sport | 种与属; 橡树–植物; 鲤鱼–鱼; 玫瑰–花; 象棋–游戏; 绿茶–饮料; 眼镜蛇–动物; 网球–运动
