# Model-written wording and world knowledge. The notation is explained in common.yaml.
which_part:
  - Which of these is an essential part of every $whole? | 下列哪一项是$whole必不可少的？
  - Without which of these could there be no $whole? | 缺少下列哪一项，就不成其为$whole？
model_pair: Consider how "$part" is related to "$whole", which cannot do without it. | $whole离不开$part。
same_way: What stands in the same relation to "$whole"? | 哪一项与“$whole”的关系同上？
which_pair: In which pair is the second essential to the first? | 哪一组中，后者是前者必不可少的？
which_not: In which pair can the first exist without the second? | 哪一组中，前者可以没有后者？
why: There is no $whole without its $part. The rest may be absent. | 没有$part就不成其为$whole，其余各项则可有可无。
why_not: '"$whole" does not imply "$part". | 并非所有$whole都有$part。'
strangers: jam; sock; whale; banana; volcano; pancake; umbrella; toothpaste; caterpillar; owl; onion; strawberry | 盐; 袜子; 鲸; 香蕉; 火山; 煎饼; 雨伞; 牙膏; 毛毛虫; 猫头鹰; 葱; 冰糖葫芦
# A whole, what it must have, and what it often has but may lack.
wholes:
  - book; pages; pictures; index; plot; dust jacket; map | 书; 书页; 插图; 索引; 序; 护封; 参考文献
  - bicycle; wheels; bell; basket; lamp; mudguards; kickstand | 自行车; 车轮; 铃; 车筐; 车灯; 挡泥板; 变速器
  - knife; blade; sheath; hinge; logo; wooden grip; serrations | 刀; 刀身; 鞘; 刀套; 花纹; 木质刀柄; 锯齿
  - forest; trees; deer; paths; ranger; stream; mushrooms | 森林; 树木; 鹿; 小路; 护林员; 溪; 蘑菇
  - river; water; fish; bridge; boats; dam; waterfall | 河流; 水; 鱼; 桥; 船只; 水坝; 瀑布
  - school; pupils; gym; uniforms; canteen; bus; playground | 学校; 学生; 体育馆; 校服; 食堂; 钟; 游泳池
  - song; melody; guitar; drums; video; chorus; applause | 歌曲; 旋律; 吉他; 鼓; 录像带; 副歌; 掌声
  - election; voters; posters; debate; rally; television; opinion poll | 选举; 投票人; 海报; 辩论; 集会; 电视转播; 民意调查
  - triangle; three sides; right angle; equal sides; label; colour; obtuse angle | 三角形; 三条边; 直角; 相等的边; 标注; 钝角; 对称轴
  - contract; agreement; lawyer; stamp; witness; handshake; penalty clause | 合同; 双方合意; 律师; 印章; 见证人; 违约金条款; 公证处证明
  - race; competitors; medal; stadium; spectators; prize money; loudspeakers | 比赛; 参赛者; 奖牌; 体育场; 观众; 电视直播; 赞助商家
  - desert; dryness; camels; oasis; palm trees; cactus; sand dunes | 荒漠; 干旱; 骆驼; 绿洲; 棕榈树; 仙人掌; 井
  - candle; wick; scent; holder; dye; jar; ribbon | 蜡烛; 烛芯; 香味; 烛台; 罩; 玻璃杯; 装饰花纹
  - shoe; sole; laces; buckle; zip; leather; fur | 鞋; 鞋底; 鞋带; 扣; 拉链; 真皮鞋面; 绒毛里
  - orchestra; musicians; harp; tailcoats; piano; concert hall; singers | 乐团; 乐手; 竖琴; 燕尾服; 锣; 音乐厅; 歌手
  - island; shoreline; palm trees; harbour; beach; lighthouse; inhabitants | 岛屿; 岸线; 椰子树; 港口; 沙滩; 塔; 居民
  - language; words; alphabet; dictionary; poems; tones; books | 语言; 词语; 字母表; 词典; 诗; 声调; 书面文字
  - purchase; payment; receipt; shop; cash; discount; shopping bag | 购买; 付款; 收据; 店; 现金; 折扣; 购物袋
  - lesson; learner; blackboard; desk; textbook; homework; bell | 授课; 听课者; 黑板; 课桌; 教科书; 课后作业; 多媒体设备
  - fire; heat; wood; smoke; coal; match; chimney | 火; 热量; 木柴; 烟; 煤; 火柴; 打火机
  - guitar; strings; strap; amplifier; pick; case; stickers | 吉他; 琴弦; 背带; 扩音器; 拨片; 盒; 变调夹
  - chair; seat; arms; cushion; wheels; wood; headrest | 椅子; 椅面; 扶手; 垫; 滚轮; 木质框架; 头枕
  - story; events; dialogue; moral; rhyme; villain; pictures | 故事; 情节; 寓意; 韵; 反派人物; 插图; 大团圆
  - journey; movement; ticket; luggage; map; passport; companions | 旅行; 移动; 票; 行李; 地图; 护照; 同行者
example_wholes:
  - ladder; rungs; hooks; paint; hinges; rope; rubber feet | 梯子; 踏级; 挂钩; 漆; 铰链; 绳索; 橡胶脚垫
  - team; members; mascot; coach; flag; sponsor; uniforms | 团队; 成员; 吉祥物; 教练; 旗; 赞助商; 统一服装
  - house; roof; garage; porch; lift; chimney; cellar | 房屋; 屋顶; 车库; 门廊; 电梯; 院; 地下室
  - comb; teeth; handle; case; mirror; pattern; hole | 梳子; 梳齿; 柄; 套子; 小镜子; 花纹; 挂孔
  - soup; liquid; meat; noodles; pepper; cream; vegetables | 汤; 水分; 肉; 面条; 胡椒粉; 奶油; 蔬菜
